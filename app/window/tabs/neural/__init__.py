"""The Neural LM tab and its pages."""
