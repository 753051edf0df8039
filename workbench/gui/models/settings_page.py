"""The Models page of the settings: endpoint and key, budgets, and autonomy."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QTabWidget, QWidget

from workbench.agents.endpoint import EndpointError
from workbench.agents.keys import forget_key, store_key
from workbench.agents.settings import ModelSettings, save_settings
from workbench.gui import kit
from workbench.gui.models.endpoint_form import EndpointForm
from workbench.gui.models.policy_forms import AutonomyForm, BudgetForm
from workbench.gui.models.session import model_session_of
from workbench.gui.session import explain

if TYPE_CHECKING:
    from workbench.gui.shell import Shell


class ModelSettingsPage(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._model_session = model_session_of(shell)
        settings = self._model_session.settings
        self.endpoint = EndpointForm(shell.jobs, settings.endpoint)
        self.budgets = BudgetForm(settings.budgets)
        self.autonomy = AutonomyForm(settings.autonomy)
        self.notice = kit.Notice()
        self.notice.show_message("" if settings.endpoint else self._model_session.fault)
        self.tabs = QTabWidget()
        for title, form in (("Endpoint", self.endpoint), ("Budgets", self.budgets), ("Autonomy", self.autonomy)):
            self.tabs.addTab(kit.scrolled(form), title)
        self.setLayout(kit.column((self.tabs, 1), self.notice))

    def apply(self) -> bool:
        before = self._model_session.settings
        try:
            settings = ModelSettings(self.endpoint.value(), self.budgets.value(), self.autonomy.value())
            endpoint, key = settings.endpoint, self.endpoint.typed_key()
            if settings == before and not key:
                return True
            if endpoint and key:
                store_key(endpoint, key)
            save_settings(settings)
        except (EndpointError, OSError) as error:
            self.notice.show_message(explain(error) or "")
            return False
        old = before.endpoint
        if old and old.keyring and not (endpoint and endpoint.keyring and endpoint.base_url == old.base_url):
            forget_key(old)
        self._model_session.reload_settings()
        return True
