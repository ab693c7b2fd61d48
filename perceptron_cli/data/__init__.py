"""Files in and out: pictures, arrays, tables and the model file."""
