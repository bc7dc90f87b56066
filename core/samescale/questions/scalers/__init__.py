"""What does each scaler do to my columns?"""
