"""Whether a reply that mentions a text key gives it as its answer."""
