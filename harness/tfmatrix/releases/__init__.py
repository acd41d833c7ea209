"""Where binaries come from, how they are verified, and the store that keeps them."""
