"""Everything said to a user: phrases, number styles and a catalogue per language."""
