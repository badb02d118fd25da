"""The three defects as users met them, played against the code as it is."""
