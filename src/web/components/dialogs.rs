//! Whichever dialog is open.

use yew::prelude::*;

use super::file_list::FileList;
use super::modal::Modal;
use super::parts::button;
use super::share_dialog::ShareDialog;
use crate::causes;
use crate::web::intake::Shell;
use crate::web::state::{Action, Dialog, State};

pub fn dialog(shell: &Shell, state: &State) -> Html {
    match state.dialog.clone() {
        None => Html::default(),
        Some(Dialog::Files) => {
            html! { <FileList files={state.files().clone()} toast={state.toast.clone()} /> }
        }
        Some(Dialog::Share(finding)) => {
            html! { <ShareDialog {finding} page={state.findings.clone()} /> }
        }
        // The manual is the project's own HTML, made at build time. No input reaches it.
        Some(Dialog::Manual(cause)) => html! {
            <Modal title={format!("Manual: {}", cause.name())}>
                <div class="manual stack">{Html::from_html_unchecked(causes::manual(cause).into())}</div>
            </Modal>
        },
        Some(Dialog::OpenLink(input)) => html! {
            <Modal title="Open this link?">
                <p>{"It takes the place of the plan and configuration that are here, which are not saved anywhere."}</p>
                <div class="row">
                    {button("primary", None, "Open the link", shell.on(move |_| Action::Load(input.clone(), None)))}
                    {button("", None, "Keep my input", shell.on(|_| Action::SetDialog(None)))}
                </div>
            </Modal>
        },
    }
}
