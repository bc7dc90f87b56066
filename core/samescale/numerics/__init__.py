"""Arrays in, arrays out: least squares, distances, clustering, scores and intervals."""
