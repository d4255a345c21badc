"""What a report is made of: raw numbers and stable keys."""
