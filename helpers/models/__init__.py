"""Models: anything that turns messages and tool schemas into a reply."""

from .client import Connection
from .reply import Json, Model, ModelError, Reply, ToolCall
from .scripted import Scripted
from .settings import connect

__all__ = ["Connection", "Json", "Model", "ModelError", "Reply", "Scripted", "ToolCall", "connect"]
