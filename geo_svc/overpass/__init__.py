"""A city's roads and stations from OpenStreetMap's Overpass service."""
