"""Which option a reply picks, by its letter (`letters`) or its label (`labels`)."""
