"""What does “normalise” mean?"""
