"""Timed text from audio and video: speech, and what is written on the screen."""
