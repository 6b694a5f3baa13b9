"""What the book is made with. Chapters and readers import these tools from ``mini_ml.course``."""
