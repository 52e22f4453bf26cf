"""What Teliti offers, as records, and the text that the model writes."""
