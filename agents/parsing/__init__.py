"""Reading what models and people answer: replies, values, choices and commands."""
