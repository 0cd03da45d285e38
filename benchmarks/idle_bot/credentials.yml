idle.IdleChannel:
