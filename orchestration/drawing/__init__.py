"""The belief graph as a picture. The SVG file and the page draw the same shapes."""
