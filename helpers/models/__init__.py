"""Models: anything that turns messages and tool schemas into a reply."""

from helpers.models.client import Connection
from helpers.models.reply import Json, Model, ModelError, Reply, ToolCall
from helpers.models.scripted import Scripted
from helpers.models.settings import connect

__all__ = ["Connection", "Json", "Model", "ModelError", "Reply", "Scripted", "ToolCall", "connect"]
