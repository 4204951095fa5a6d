"""The compiled speed: Numba types for records, and machine code for a game's functions.

Records are bare pointers with sizes known at compile time. That spares reference counting, makes
bounds checks one comparison, and lets every store check that its integer fits.
"""
