"""A scatter plot to explore. Qt paints it, which keeps tens of thousands of points fluid."""
