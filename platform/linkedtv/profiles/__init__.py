"""What each viewer likes: learned and stated."""
