"""Does scaling change which rows count as similar?"""
