"""`Locator`: its cells, features and calibration."""
