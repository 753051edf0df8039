"""The endpoint, where its key is kept, and the connection test."""

from __future__ import annotations

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from workbench.agents.budgets import Budgets, Meter, RunningBudget
from workbench.agents.client import Client
from workbench.agents.endpoint import Endpoint, EndpointError, normal_url
from workbench.agents.keys import checked_key, checked_variable
from workbench.agents.model import LanguageModel, try_connection
from workbench.gui import kit
from workbench.gui.jobs import Job, Jobs
from workbench.gui.models.fields import form, number
from workbench.gui.session import message_of

_NO_KEY, _KEYRING, _VARIABLE = range(3)
_SERVER_S_OWN = -0.1


class EndpointForm(QWidget):
    def __init__(self, jobs: Jobs, saved: Endpoint | None) -> None:
        super().__init__()
        self._jobs, self._saved = jobs, saved
        usual = saved or Endpoint("http://127.0.0.1:8080/v1", "model")
        self.address = QLineEdit(
            saved.base_url if saved else "", placeholderText=f"Such as {usual.base_url}; empty for no model"
        )
        self.model = QLineEdit(saved.model if saved else "", placeholderText="The model's name at that endpoint")
        self.key_source = QComboBox()
        self.key_source.addItems(["None given", "In the system keyring", "In an environment variable"])
        self.key_source.setCurrentIndex(_KEYRING if usual.keyring else _VARIABLE if usual.api_key_env else _NO_KEY)
        self.key = QLineEdit(
            "", placeholderText="Saved; type to replace it" if usual.keyring else "Sent to this address only"
        )
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self.variable = QLineEdit(usual.api_key_env, placeholderText="Its name, such as LAB_KEY")
        self._timeout = number(usual.timeout, 1, 3600, " s")
        self._reply_tokens = number(usual.reply_tokens, 16, 1_000_000, " tokens")
        self._temperature = number(
            _SERVER_S_OWN if usual.temperature is None else usual.temperature, _SERVER_S_OWN, 2, decimals=2
        )
        self._temperature.setSingleStep(0.1)
        self._temperature.setSpecialValueText("The server's own")
        self._price_in = number(usual.price_in, 0, 100_000, " per million tokens", 2)
        self._price_out = number(usual.price_out, 0, 100_000, " per million tokens", 2)
        self.extra = QLineEdit(usual.extra_body, placeholderText='JSON, such as {"enable_thinking": false}')
        self.test = kit.button("Test connection", self._test, icon="link")
        self.result = kit.Notice()
        self._form = form(
            ("Address", self.address),
            ("Model", self.model),
            ("Key", self.key_source),
            ("Secret", self.key),
            ("Variable", self.variable),
            ("Time-out", self._timeout),
            ("Longest reply", self._reply_tokens),
            ("Temperature", self._temperature),
            ("Extra fields", self.extra),
            ("Price of prompts", self._price_in),
            ("Price of replies", self._price_out),
        )
        note = kit.label("Sends one fixed question, with nothing of any study.", "caption", wrap=True)
        testing = kit.row(self.test, (note, 1))
        self.setLayout(kit.column(self._form, testing, self.result, kit.STRETCH, margins=12))
        self.key_source.currentIndexChanged.connect(self._show_key_fields)
        for field in (self.address, self.model, self.key, self.variable, self.extra):
            field.textChanged.connect(self._drop_result)
        self._show_key_fields()

    def value(self) -> Endpoint | None:
        """Raises EndpointError."""
        address, source = self.address.text().strip(), self.key_source.currentIndex()
        if not address:
            return None
        saved = self._saved and self._saved.keyring and self._saved.base_url == normal_url(address)
        if source == _KEYRING and not (saved or self.typed_key()):
            raise EndpointError("Enter the key for this address.")
        return Endpoint(
            address,
            self.model.text().strip(),
            checked_variable(self.variable.text().strip()) if source == _VARIABLE else "",
            source == _KEYRING,
            self._timeout.value(),
            int(self._reply_tokens.value()),
            self._temperature.value() if self._temperature.value() >= 0 else None,
            self._price_in.value(),
            self._price_out.value(),
            self.extra.text().strip(),
        )

    def typed_key(self) -> str:
        return checked_key(self.key.text()) if self.key_source.currentIndex() == _KEYRING else ""

    def _show_key_fields(self) -> None:
        self._form.setRowVisible(self.key, self.key_source.currentIndex() == _KEYRING)
        self._form.setRowVisible(self.variable, self.key_source.currentIndex() == _VARIABLE)
        self._drop_result()

    def _drop_result(self) -> None:
        self._jobs.cancel("test", self)
        self.result.clear()

    def _test(self) -> None:
        try:
            endpoint, key = self.value(), self.typed_key()
            if endpoint is None:
                raise EndpointError("Enter the endpoint's address first.")
        except EndpointError as error:
            self._failed(error)
            return

        def work(job: Job) -> str:
            meter = Meter(Budgets(running=RunningBudget(retries=0)))
            return try_connection(LanguageModel(Client(endpoint, key or None), meter, cancelled=job.cancelled))

        self.result.show_message(f"Asking {endpoint.base_url}…", "info")
        self._jobs.start("test", work, lambda said: self.result.show_message(said, "pass"), self._failed, owner=self)

    def _failed(self, error: Exception) -> None:
        self.result.show_message(message_of(error), "fail")
