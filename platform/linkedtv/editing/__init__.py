"""What editors do: small operations on chapters, annotations and enrichments, and corrections."""
