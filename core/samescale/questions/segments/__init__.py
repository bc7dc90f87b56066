"""Does scaling change my segments?"""
