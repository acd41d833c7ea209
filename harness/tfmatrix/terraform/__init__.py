"""One command in, one typed result out; and the provider relay."""
