"""What readers are given: the update, the front page and the site."""
