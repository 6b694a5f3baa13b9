"""What runs in the reader's browser: the cells of exercises and labs, and the playground."""
