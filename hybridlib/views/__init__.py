"""What there is to look at: the figures, the slider panel and the HTML report."""
