"""What each Google service does differently from the standard methods, one module per service."""
