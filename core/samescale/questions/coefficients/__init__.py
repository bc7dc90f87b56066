"""What do my coefficients mean in real units?"""
