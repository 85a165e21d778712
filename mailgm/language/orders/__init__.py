"""Reading the orders in a letter, and writing orders back."""
