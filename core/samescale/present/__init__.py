"""From results to sections: wording, number formats and charts."""
