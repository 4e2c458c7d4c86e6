"""Pure statistics over match tables and usage."""
