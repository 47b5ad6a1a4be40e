"""The wording of every action in the log. Rows last for ever, so no entry is ever removed.

`{amount:money}` is the fact `amount`, in one of the styles of `reading`. A dict has a wording for
each value of the fact `kind`. A tuple is several sentences, and any with a null fact is left out.
"""

from typing import Any

from django.utils.translation import gettext_lazy as _

from lottery.wording.notices import NOTICES

_COUNTED = _("Expected {expected:money}, counted {counted:money}.")
_SOLD = _("{count} sold for {amount:money}.")
_TRANSFERS = _("Transfers now go to: {transfer_to}")

_LOTTERIES = {
    "created": _("Set the lottery up."),
    "copied": _("Took its rules and settings from {name}."),
    "details_changed": {
        "account": _("Changed their name or email address."),
        "lottery": _("Changed the details. {changed:details}"),
    },
    "pot_brought_in": _("Added {amount:money} to the seed, which the imported pot already held."),
    "rules_changed": _("Changed the rules before the first sale."),
    "amendment_kept": _("The amendment from week {week} still stands."),
    "currency_changed": _("Changed the currency from {was} to {code}."),
    "closed": _("Closed sales."),
    "schedule_waiting": _("The schedule stopped, and waited for staff."),
    "sales_extended": _("Tickets stay on sale."),
    "cause_changed": _("Changed the story, photograph or sponsor."),
    "verifier_chosen": _("Chose the copy of the verifier at {url}."),
    "verifier_removed": _("Went back to this site's own copy of the verifier."),
    "branding_changed": _("Changed the name, logo or colour of the venue."),
    "logo_changed": {
        "set": _("Gave the lottery a logo of its own."),
        "removed": _("Went back to the organisation's logo."),
    },
    "mail_sent_again": _("Queued {count} failed mail again."),
}
_PEOPLE = {
    "invited": _("Invited someone as {role:role}."),
    "invited_to": _("Invited someone as {role:role}. Only for: {names}."),
    "invitation_withdrawn": _("Withdrew an invitation."),
    "member_joined": _("Account {account} joined as {role:role}."),
    "member_limited": _("Limited account {account} to: {names}."),
    "limit_lifted": _("Gave account {account} every lottery."),
    "member_removed": _("Removed account {account}."),
    "backup_key": {
        "on": _("Account {account} set the backups’ passphrase, with recovery sheet {sheet}."),
        "off": _("Account {account} stopped encrypting backups."),
    },
    "installation_changed": _("Account {account} changed the installation’s settings: {names}."),
    "operator_added": _("Account {giver} made account {account} an operator of the installation."),
    "operator_removed": _("Account {account} no longer runs the installation."),
    "role_changed": _("Changed account {account} from {was:role} to {role:role}."),
    "password_changed": _("Set a new password."),
    "reset_link_made": _("Made a password reset link for account {account}."),
    "second_factor_on": _("Switched on two-step sign-in."),
    "second_factor_off": _("Switched off two-step sign-in."),
    "second_factor_rule": {
        "optional": _("Made two-step sign-in optional."),
        "required": _("Required two-step sign-in."),
    },
    "recovery_code_used": _("Used a recovery code."),
    "till_pass_made": _("Made a till code for volunteers."),
    "till_pass_for_one": _("Made a till code for account {account} to change phones."),
    "token_created": _("Made API token {token}."),
    "token_revoked": _("Revoked API token {token}."),
}
_TICKETS = {
    "voided": _("Voided {tickets}: {reason}"),
    "flagged": _("Flagged {tickets}: {reason}"),
    "flag_dismissed": _("Kept {tickets}, which had been flagged."),
    "payment_changed": {
        "card": _("{tickets}, {amount:money}, was paid by card: {reason}"),
        "cash": _("{tickets}, {amount:money}, was paid in cash: {reason}"),
    },
    "refund_changed": {
        "refunded": _("{tickets}, {amount:money}, was refunded from the cash box: {reason}"),
        "not_counted": _("{tickets}, {amount:money}, was never in the count: {reason}"),
    },
    "slips_counted": _("Counted {count} slips."),
    "tickets_resent": _("Emailed {tickets} to their buyer again."),
    "excluded": _("Recorded self-exclusion {exclusion}."),
    "exclusion_lifted": _("Lifted self-exclusion {exclusion}, which was never confirmed."),
    "order_cancelled": _("Cancelled order {order}."),
    "order_moved": _(
        "The buyer agreed to use {amount:money} from order {order} for the next draw."
    ),
    "order_passed_on": _(
        "The buyer agreed to use {amount:money} from order {order} for order {to}."
    ),
    "order_passed_back": _("Gave {amount:money} from order {order} back to order {to}: {reason}"),
    "cards_connected": {
        "live": _("Connected Stripe, in live mode. {name}"),
        "test": _("Connected Stripe, in test mode. {name}"),
    },
    "cards_disconnected": _("Disconnected Stripe."),
    "cards_waived": _("Went on without Stripe. Card payments with no answer: {count}. {reason}"),
    "card_dispute": {
        "opened": _("The cardholder disputes {amount:money} on order {order}."),
        "won": _("The dispute over {amount:money} on order {order} is won."),
        "lost": _("The dispute over {amount:money} on order {order} is lost."),
    },
    "card_loss": {
        "lost": _("{amount:money} that bought tickets on order {order} went back to the card."),
        "regained": _("{amount:money} on order {order} is no longer the organiser's cost."),
    },
    "card_payout": {
        "paid": _("Stripe paid {amount:money} out to the bank, in {payout}."),
        "failed": _("Stripe's payout of {amount:money} failed: {payout}."),
        "entered": _("Recorded a manual payout of {amount:money} from Stripe."),
    },
    "card_payout_undone": _("Undid the payout of {amount:money} from Stripe: {reason}"),
    "card_refund_failed": _("The refund of {amount:money} on order {order} failed: {cause:code}."),
    "card_refund_retried": _("Asked for the refund on order {order} to be tried again."),
    "card_stray": {
        "found": _("Card payment {payment} fits no order."),
        "refunded": _("Refunded card payment {payment}, which fitted no order."),
        "kept": _("Kept card payment {payment}, which fitted no order."),
        "weekly": _("The weekly entry of card payment {payment} was lost, and has stopped."),
    },
    "order_reinstated": _("Undid the cancellation of order {order}."),
    "order_payment": {
        "confirmed": _("Confirmed {amount:money} for order {order}."),
        "taken_back": _("Took back {amount:money} from order {order}: {reason}"),
    },
    "named_link": {
        "made": _("Made the link “{name}”, with the code {code}."),
        "changed": _("Changed the link {code}. It is called “{name}”."),
        "retired": _("Stopped handing out the link “{name}”."),
    },
    "order_terms": {
        "off": (_("Online orders are off."), _TRANSFERS),
        "on": (_("Online orders are on."), _TRANSFERS),
    },
    "order_regions": {
        "anywhere": _("Tickets are sold online anywhere."),
        "only": _("Tickets are sold online only in {regions}."),
    },
    "orders_expired": _("Unpaid orders that expired: {count}."),
    "orders_revived": _("Expired orders that are open again: {count}."),
    "refund_undone": _("Undid the refund of {amount:money} on {owed_on}: {reason}"),
    "refunded": _("Refunded {amount:money} on {owed_on}."),
    "renewal": {
        "started": _("Order {order} began a weekly entry."),
        "paused": _("Paused the weekly entry of order {order}."),
        "active": _("The buyer resumed the weekly entry of order {order}."),
        "stopped": _("Stopped the weekly entry of order {order}."),
    },
    "renewals_offered": {
        "off": _("Weekly entries are off."),
        "on": _("Weekly entries are on."),
    },
    "roll_registered": _("Registered {tickets}."),
    "roll_removed": _("Removed {tickets}, which was never used."),
    "roll_on_sale": _("Put {tickets} on sale at the bar."),
    "roll_off_sale": _("Took {tickets} off sale."),
    "roll_issued": _("Issued {tickets} to {seller}."),
    "roll_back": (_("Took back {tickets} from {seller}."), _SOLD),
    "week_entered": (_("Entered the rolls sold at the bar."), _SOLD),
    "count_undone": (_("Undid a count: {reason}."), _SOLD),
    "written_off": {
        "lost": _("Lost: {tickets}. {reason}"),
        "spoiled": _("Spoiled: {tickets}. {reason}"),
    },
    "write_off_undone": _("Put {tickets} back in stock."),
    "cash_counted": {
        "bar": (_("Counted the cash of the rolls at the bar."), _COUNTED),
        "seller": (_("Counted the cash of {seller}."), _COUNTED),
    },
    "cash_signed": {
        "bar": (_("Signed off the cash of the rolls at the bar."), _COUNTED),
        "seller": (_("Signed off the cash of {seller}."), _COUNTED),
    },
    "cash_unsigned": {
        "bar": (_("Withdrew the sign-off for the rolls at the bar."), _COUNTED, "{reason}"),
        "seller": (_("Withdrew the sign-off for the cash of {seller}."), _COUNTED, "{reason}"),
    },
    "cash_restated": {
        "bar": (_("Changed takings that were counted for the rolls at the bar."), _COUNTED),
        "seller": (_("Changed takings that were counted for {seller}."), _COUNTED),
    },
    "cash_up_undone": {
        "bar": (_("Undid the cash-up of the rolls at the bar."), _COUNTED, "{reason}"),
        "seller": (_("Undid the cash-up of {seller}."), _COUNTED, "{reason}"),
    },
    "deposited": _("Banked {amount:money} on {day:day}. {note}"),
    "deposit_undone": _("Undid the deposit of {amount:money} on {day:day}. {note}"),
}
_DRAWS = {
    "sealed": _("Sealed {count} tickets."),
    "drawn": _("Drew ticket {ticket}."),
    "claimed": _("Ticket {ticket} was claimed."),
    "placed": _("Ticket {ticket} is runner-up {place}."),
    "claim_corrected": _("Corrected the claim for ticket {ticket}: {what:code}."),
    "holder_changed": _("The corrected ticket isn't held by the person who claimed it."),
    "namesake": _("The claimant shares a name with an ineligible person, and was let play."),
    "forfeited": _("Forfeited ticket {ticket} ({why:code}). {note}"),
    "picked": _("Envelope {envelope} was picked."),
    "revealed": _("Turned the {card:card}."),
    "settled": _("Settled the week."),
    "called_off": _("Called the week off. Its tickets are to be refunded."),
    "deck_sealed": _("Envelopes sealed."),
    "deck_corrected": _("Witnesses saw the card that was corrected."),
    "deck_handed_over": _("Envelopes handed over."),
    "club_member": {
        "added": _("Added a club member."),
        "changed": _("Changed a club member's details."),
        "removed": _("Took a club member off the list."),
    },
    "club_members_imported": _(
        "Updated the club members from a spreadsheet:"
        " {added} added, {changed} changed and {removed} taken off."
    ),
    "ineligible_added": _("Added someone who may not play."),
    "ineligible_removed": _("Took someone off the ineligible list."),
    "prize_paid": _("{prize:prize}, {amount:money}: paid {paid:money}."),
    "tax_withheld": {
        "withheld": _("{prize:prize}, {amount:money}: withheld {tax:money} for tax."),
        "reversed": _("{prize:prize}, {amount:money}: reversed {tax:money} of tax withheld."),
    },
    "payout_reversed": {
        "payment": _("{prize:prize}, {amount:money}: reversed a payment of {paid:money}. {reason}"),
        "recovery": _(
            "{prize:prize}, {amount:money}: reversed the return of {paid:money}. {reason}"
        ),
    },
    "prize_recovered": _("{prize:prize}, {amount:money}: {paid:money} came back."),
    "prize_written_off": _("{prize:prize}, {amount:money}: wrote off {paid:money}. {reason}"),
    "prize_split": _("{prize:prize}, {amount:money}: split among {count}."),
    "prize_owed": _("{prize:prize}, {amount:money}: owed."),
    "prize_unclaimed": _("{prize:prize}, {amount:money}: unclaimed."),
    "prize_disputed": _("{prize:prize}, {amount:money}: disputed."),
    "prize_forfeited": _("{prize:prize}, {amount:money}: forfeited."),
}
_OFFICE = {
    "audit_failed": _("The audit failed. {findings}"),
    "audit_passed": _("The audit passes again."),
    "rebuilt": _("Rebuilt a running total: {finding}"),
    "reserve_short": _(
        "The reserve is {amount:money} less than the next game was given. The organiser owes it."
    ),
    "money_recorded": {
        "expense": _("Expense: {amount:money}. {note}"),
        "from_organiser": _("Paid in by the organiser: {amount:money}. {note}"),
        "interest": _("Bank interest: {amount:money}. {note}"),
        "to_beneficiary": _("Payment to a beneficiary: {amount:money}. {note}"),
        "to_organiser": _("Paid back to the organiser: {amount:money}. {note}"),
        "to_tax_office": _("Payment to the tax office: {amount:money}. {note}"),
    },
    "money_reversed": {
        "expense": _("Reversed “Expense”, {amount:money}: {note}"),
        "from_organiser": _("Reversed “Paid in by the organiser”, {amount:money}: {note}"),
        "interest": _("Reversed “Bank interest”, {amount:money}: {note}"),
        "to_beneficiary": _("Reversed “Payment to a beneficiary”, {amount:money}: {note}"),
        "to_organiser": _("Reversed “Paid back to the organiser”, {amount:money}: {note}"),
        "to_tax_office": _("Reversed “Payment to the tax office”, {amount:money}: {note}"),
    },
    "bank_account": _("Set the bank account: {name}."),
    "statement_imported": _(
        "Brought in the bank statement for {first:day} – {last:day}. New lines: {added}."
    ),
    "statement_undone": _("Took out the bank statement for {first:day} – {last:day}: {reason}"),
    "bank_matched": {
        "plain": _("Made match {number} with the bank, for {amount:money}."),
        "aside": _("Made match {number} with the bank: {aside:money} isn't the lottery's money."),
    },
    "bank_unmatched": _("Undid match {number} with the bank, for {amount:money}. {note}"),
    "bank_started": _(
        "Took {amount:money} as cleared at the bank by {day:day}, beside {aside:money} of other"
        " money."
    ),
    "transfers_confirmed": _("Confirmed transfers from the bank statement: {count}."),
    "bank_reconciled": {
        "agrees": _("Reconciled the bank's {balance:money} on {day:day}, with no difference."),
        "differs": _("Reconciled the bank's {balance:money} on {day:day}. {gap:money} differs."),
    },
    "reconciled": {
        "covered_with_tax": _(
            "{held:money} covers the prizes and tax owed, {needed:money}, with {gap:money} spare."
        ),
        "short_with_tax": _(
            "{held:money} doesn't cover the prizes and tax owed, {needed:money}: {gap:money} short."
        ),
        "covered": _(
            "{held:money} covers the jackpot and prizes owed, {needed:money}, with {gap:money}"
            " spare."
        ),
        "short": _(
            "{held:money} doesn't cover the jackpot and prizes owed, {needed:money}: {gap:money}"
            " short."
        ),
    },
    "report_filed": _("Filed licence report {number}, from {first:day} to {last:day}."),
    "month_closed": _("Closed the month to {last:day}. Its journal comes to {amount:money}."),
    "account_codes": _("Set the account codes for {program}."),
    "outlet_set": _("Set the outlet of {seller}: {outlet}"),
    "licence_changed": _("Recorded the licence. Expiry: {expiry:day}. Prize limit: {limit:money}."),
    "retention": _(
        "Winners' records are kept for {winner_months} months, and self-exclusions for"
        " {exclusion_months} months after they end."
    ),
    "details_retention": _("Buyers' addresses and other details are kept for {months} months."),
    "retention_ended": _("Erased the names on {count} winners' records, whose time had run out."),
    "personal_data_exported": _("Exported one person's data."),
    "personal_data_erased": _("Erased one person's data."),
}
_GAMES = {
    "games.event": _("Started the event “{name}”"),
    "games.open": _("Opened a card table: {table} ({code})"),
    "games.close": _("Closed a card table: {table} ({code})"),
    "games.remove": _("Removed a player from a card table: {table} ({code})"),
    "games.event_changed": _("Changed the event “{name}”"),
    "games.call_off": _("Called off a game at a card table: {table} ({code})"),
    "games.offer": _("Gave a code for a new phone at a card table: {table} ({code})"),
    "games.strike": _("Struck out game {number} at a card table: {table} ({code})"),
    "games.restore": _("Restored game {number} at a card table: {table} ({code})"),
    "games.move": _("Moved a card table to the event “{event}”: {table} ({code})"),
    "games.pot_moved": _("Sent a carried pot of {amount:money} from {table} ({code}) to {to}"),
    "games.pot_returned": _("Gave back a carried pot of {amount:money}: {table} ({code})"),
    "games.pot_undone": _("Brought a carried pot of {amount:money} back to {table} ({code})"),
    "games.same_person": _("Counted two card players as one person at “{event}”"),
    "games.separate": _("Separated a card player’s results at “{event}”"),
    "games.final": _("Seated the finalists at a card table: {table} ({code})"),
    "games.stake_limit": _("Set the limit on card game stakes to {amount:money}"),
}

WORDINGS: dict[str, Any] = NOTICES | _LOTTERIES | _PEOPLE | _TICKETS | _DRAWS | _OFFICE | _GAMES
