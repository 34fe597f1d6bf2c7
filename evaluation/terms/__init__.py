"""How often the terms that a user gives are used, and how well."""
