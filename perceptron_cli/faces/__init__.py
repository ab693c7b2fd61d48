"""Faces in photos: finding them, storing them, and answering for each."""
