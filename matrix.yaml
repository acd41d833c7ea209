# yaml-language-server: $schema=schemas/matrix.json
# Each folder's fixture.yaml says what it stands for, narrows these axes and lists what is expected.
terraform: [0.13.7, 1.3.9, 1.5.7, 1.7.5, 1.9.8, 1.15.5, latest]
opentofu: [1.9.1, 1.11.5, latest]
providers:
  google: [4.17.0, {range: ">= 4", each: major}]
# conda-forge has no google-beta. Its columns stay visible as gaps when that is the only source.
allow_unavailable: [google-beta]
fixtures:
  - fixtures/*
