"""From matrix.yaml to cells and expectations."""
