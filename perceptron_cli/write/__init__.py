"""Write model files and answers, and never lose a file of the user's."""
