"""menpai's own bot: its Rasa project, its demo page and its launcher."""
