"""What plugs into a Rasa bot: an NLU component and a channel."""
