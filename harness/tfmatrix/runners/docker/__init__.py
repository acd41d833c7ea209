"""Workers in containers. Imported only when an engine may be there, as the SDK is slow to load."""
