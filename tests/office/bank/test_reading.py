"""Sample statements, in the layouts that banks use. Each holds the same three payments."""

from datetime import date

import pytest

from lottery.errors import BadInput
from lottery.money import Currency
from office.bank.columns import WORDS, find_table, settle
from office.bank.files import Choices, check_lines, signed_amount
from office.bank.ofx import is_ofx, read_ofx
from office.bank.rows import read_table
from office.sheets.sheet import read_sheets

CAD = Currency("CAD")
TRUE = [(date(2030, 5, 2), 125000), (date(2030, 5, 13), -450), (date(2030, 5, 14), -30000)]


def read(file, columns=None, currency=CAD, **choices):
    data = file if isinstance(file, bytes) else file.encode()
    chosen = Choices(currency=currency, today=date(2031, 1, 1), **choices)
    if is_ofx(data):
        return read_ofx(data, chosen)
    table = find_table(read_sheets(data, WORDS.most_rows))
    settle(table, currency, {}, columns or {})
    return read_table(table, chosen)


OFX_1 = """OFXHEADER:100
DATA:OFXSGML
CHARSET:1252

<OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS><CURDEF>CAD
<BANKACCTFROM><BANKID>1<ACCTID>0001234</BANKACCTFROM>
<BANKTRANLIST><DTSTART>20300501<DTEND>20300531
<STMTTRN><TRNTYPE>DEP<DTPOSTED>20300502120000[-5:EST]<TRNAMT>+1250.00<FITID>1<NAME>Sample deposit
</STMTTRN>
<STMTTRN><TRNTYPE>FEE<DTPOSTED>20300513<TRNAMT>-4.500<FITID>1<NAME>Fee & dépôt<MEMO></STMTTRN>
<STMTTRN><TRNTYPE>CHECK<DTPOSTED>20300514<TRNAMT>-300<FITID>3<CHECKNUM>0101<NAME>Cheque</STMTTRN>
</BANKTRANLIST><LEDGERBAL><BALAMT>1045.50<DTASOF>20300531</LEDGERBAL>
<AVAILBAL><BALAMT>1.00<DTASOF>20300531</AVAILBAL></STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>
"""
OFX_2 = """<?xml version="1.0" encoding="UTF-8"?><?OFX OFXHEADER="200" VERSION="211"?>
<OFX><STMTRS><CURDEF>CAD</CURDEF><BANKTRANLIST><DTEND>20300531</DTEND>
<!-- <STMTTRN><TRNAMT>9</TRNAMT></STMTTRN> -->
<STMTTRN><DTPOSTED>20300514</DTPOSTED><TRNAMT>-300,00</TRNAMT><NAME>Cheque</NAME></STMTTRN>
<STMTTRN><DTPOSTED>20300513</DTPOSTED><TRNAMT>-4,5</TRNAMT><NAME>A &amp; B</NAME></STMTTRN>
<STMTTRN><DTPOSTED>20300502</DTPOSTED><TRNAMT>1250,00</TRNAMT><MEMO/>
<NAME><![CDATA[Sample <deposit>]]></NAME></STMTTRN></BANKTRANLIST>
<BANKTRANLISTP><STMTTRNP><DTTRAN>20300531</DTTRAN><TRNAMT>7</TRNAMT></STMTTRNP></BANKTRANLISTP>
<LEDGERBAL><BALAMT>1045,50</BALAMT><DTASOF>20300531</DTASOF></LEDGERBAL></STMTRS></OFX>
"""
WITH_BALANCE = {
    "no headings, out and in": """05/02/2030,Sample deposit,,1250.00,1350.00
05/13/2030,MONTHLY FEE,4.50,,1345.50
05/14/2030,CHQ#00101,300.00,,1045.50""",
    "no headings, signed, newest first": """14/05/2030,"-300.00","Cheque 101","+1045.50"
13/05/2030,"-4.50","Account fee","+1345.50"
02/05/2030,"+1250.00","Sample deposit","+1350.00"
""",
    "no headings, many columns": """
"Caisse","012345","EOP","2030/05/02",00001,"Sample dépôt","","",1250.00,"","","","",1350.00
"Caisse","012345","EOP","2030/05/13",00002,"Frais","",4.50,"","","","","",1345.50
"Caisse","012345","EOP","2030/05/14",00003,"Chèque","101",300.00,"","","","","",1045.50""",
    "a summary above": """Description,,Summary Amt.
Beginning balance as of 05/01/2030,,"100.00"
Total credits,,"1,250.00"

Date,Description,Amount,Running Bal.
05/01/2030,Beginning balance as of 05/01/2030,,"100.00"
05/02/2030,Sample deposit,"1,250.00","1,350.00"
05/13/2030,Fee,(4.50),"1,345.50"
05/14/2030,Check 101,-$300.00,"1,045.50"
Total,,945.50,""",
    "a comma too many": """Details,Posting Date,Description,Amount,Type,Balance,Check or Slip #
CHECK,05/14/2030,CHECK,-300.00,CHECK_PAID,1045.50,101,
DEBIT,05/13/2030,FEE,-4.50,FEE_TRANSACTION,1345.50,,
DSLIP,05/02/2030,Sample deposit,1250.00,DEPOSIT,1350.00,,""",
    "apostrophes": """
Date, Type, Description, Value, Balance, Account Name, Account Number

02 May 2030,BAC,"'Sample deposit",1250.00,1350.00,"'CLUB","'000000-00001234",
13 May 2030,CHG,"'CHARGES",-4.50,1345.50,"'CLUB","'000000-00001234",
14 May 2030,CHQ,"'000101",-300.00,1045.50,"'CLUB","'000000-00001234",""",
    "one balance a day": """Posted Account, Posted Transactions Date, Description1, Description2,\
 Debit Amount, Credit Amount,Balance,Posted Currency,Transaction Type,Local Currency Amount
"1234","02/05/30","Sample","deposit",,"1,250.00","1350.00",CAD,"Credit"," 1,250.00"
"1234","13/05/30","FEES","","4.50",,,CAD,"Debit"," 4.50"
"1234","14/05/30","101","","300.00",,"1045.50",CAD,"Debit"," 300.00"
""",
    "minus in the debits": """Date,Description,Credit,Debit,Balance
14/05/2030,Cheque,,-300.00,1045.50 CR
13/05/2030,Fee,,-4.50,1345.50 CR
02/05/2030,Sample deposit,1250.00,,1350.00 CR""",
    "OFX 1": OFX_1.encode("cp1252"),
    "OFX 2": OFX_2.encode("utf-16"),
}
WITHOUT = {
    "two currencies and two accounts": """"Account Type","Account Number","Transaction Date",\
"Cheque Number","Description 1","Description 2","CAD$","USD$"
Chequing,00000-1234,5/2/2030,,"Sample","deposit",1250.00,,
Chequing,00000-1234,5/13/2030,,"MONTHLY FEE",,-4.50,,
Visa,9999,5/13/2030,,"SHOP",,,-8.00,
Chequing,00000-1234,5/14/2030,101,"Cheque",,-300.00,,""",
    "unsigned": """Following data is valid as of 20300531120000 (Year/Month/Day/Hour/Minute/Second)

First Bank Card,Transaction Type,Date Posted, Transaction Amount,Description
'5000',CREDIT,20300502,1250.0,[CD]Sample deposit
'5000',DEBIT,20300513,4.5,[SC]PLAN FEE
'5000',DEBIT,20300514,300.0,[CK]NO.101""",
    "stars": """"05/02/2030","1250.00","*","","Sample deposit"
"05/13/2030","-4.50","*","","MONTHLY SERVICE FEE"
"05/14/2030","-300.00","*","101","CHECK"
""",
    "a bare comma in the memo": """Number,Date,Account,Amount,Subcategory,Memo
,02/05/2030,20-00-00 1234,1250.00,DEP,Sample, deposit
,13/05/2030,20-00-00 1234,-4.50,OTH,Charges
101,14/05/2030,20-00-00 1234,-300.00,CHQ,101""",
    "French": """Téléchargement du 31/05/2030;
Solde au 31/05/2030 1 045,50 $;

Date;Date de valeur;Libellé de l'opération;Débit CAD;Crédit CAD;
14/05/2030;15/05/2030;"CHÈQUE
101";300,00;;
13/05/2030;15/05/2030;FRAIS;4,50;;
02/05/2030;03/05/2030;Sample dépôt;;1\xa0250,00;""".encode("cp1252"),
    "French with no headings": """Compte de chèques;Compte;****1234;31/05/2030;;1 045,50
02/05/2030;Remise;Espèces;Sample dépôt;1 250,00
13/05/2030;Frais;Banque;COTISATION;-4,50
14/05/2030;Chèque;Chèque;CHEQUE 101;-300,00""",
    "pending": """Status,Date,Description,Debit,Credit
Pending,05/15/2030,Shop,9.00,
Authorised,05/15/2030,Shop,8.00,
,05/15/2030,PENDING - Shop,7.00,
Cleared,05/14/2030,Check,300.00,0
Cleared,05/13/2030,Total Energies,4.50,0
Cleared,05/02/2030,Sample deposit,0,1250.00""",
}


@pytest.mark.parametrize("name", [*WITH_BALANCE, *WITHOUT])
def test_each_layout_gives_the_same_payments(name):
    file = read((WITH_BALANCE | WITHOUT)[name], usual_number="1234")
    assert [(line.day, line.amount) for line in file.lines] == TRUE
    assert "Sample" in file.lines[0].text
    assert (file.opening, file.closing) == (
        (10000, 104550) if name in WITH_BALANCE else (None,) * 2
    )


def test_text_and_cheque_numbers_come_through():
    assert [x.text for x in read(OFX_1.encode("cp1252")).lines[1:]] == [
        "Fee & dépôt",
        "Cheque #101",
    ]
    assert [x.text for x in read(OFX_2).lines[:2]] == ["Sample <deposit>", "A & B"]
    assert read(WITHOUT["stars"]).lines[2].text == "CHECK #101"
    assert read(WITHOUT["a bare comma in the memo"]).lines[0].text == "Sample deposit"


def test_every_spelling_of_money_out():
    spellings = ["-1,234.50", "−1 234,50 $", "(1,234.50)", "$(1234.5)", "1.234,50-", "1234.50 DR"]
    spellings += ["-$1,234.50", "$-1234.50", "CAD -1'234.50", "- 1234,5 CAD"]
    assert {signed_amount(text, None, CAD) for text in spellings} == {-123450}


def test_a_balance_from_the_day_of_the_download_is_not_the_statements():
    file = read(OFX_1.replace("1045.50<DTASOF>20300531", "7.00<DTASOF>20300620"))
    assert (file.closing, file.last_day, len(file.notes)) == (None, date(2030, 5, 31), 1)


def test_a_statement_has_at_most_ten_thousand_lines():
    lines = read(OFX_2).lines[:1] * 10_000
    check_lines(lines, [])
    with pytest.raises(BadInput, match="more than 10,000"):
        check_lines([*lines, lines[0]], [])


HEAD = "Date,Description,Amount\n"
TD = WITH_BALANCE["no headings, out and in"]


@pytest.mark.parametrize(
    ("file", "said"),
    [
        ("", "The file is empty"),
        (HEAD, "no payments"),
        ("Dear customer,\nHello", "No row has a date and an amount"),
        (HEAD + "2030-05-02,A,1\n2030-02-30,B,2", "Row 3: “2030-02-30” isn't a date"),
        (HEAD + "2030-05-02,A,1\n,B,2", "Row 3: It has no date"),
        (HEAD + "2030-05-02,A,ten", "Row 2: “ten” isn't an amount"),
        (HEAD + "2030-05-02,A,1.0050", "Row 2: “1.0050” has more than 2 decimal"),
        (HEAD + "2030-05-02,A,", "Row 2: It has no amount"),
        (HEAD + "2030-05-02,A,1,250.00", "Row 2: It has more cells"),
        ("Date,Amount,Memo\n2030-05-02,1,250.00,A", "Row 2: It has more cells"),
        (HEAD + '2030-05-02,"A,1\n2030-05-03,B,2', "Row 2: A quotation mark"),
        (HEAD + "01/02/2030,A,1", "doesn't show whether the day or the month"),
        (HEAD + "13/02/2030,A,1\n14/02/2030,A,1\n02/15/2030,A,1", "Row 4: “02/15/2030” has its"),
        ("Date,Debit,Credit\n2030-05-02,1,2", "Row 2: It has both"),
        ("Date,Amount (USD)\n2030-05-02,1", "is in USD"),
        (
            "Date,Amount,Balance\n2030-05-02,1,1\n2030-05-03,1,3",
            "Row 3: The balance should be 2.00",
        ),
        ("Date,Type,Amount\n2030-05-02,Debit,1\n2030-05-02,POS,1", "Row 3: “POS” doesn't say"),
        ("2030-05-02,A,,1.00\n2030-05-03,B,2.00,", "could be"),
        ("2030-05-32,A,-1.00\n2030-05-03,B,-2.00", "Row 1: “2030-05-32” isn't a date"),
        ("2030-05-02,n/a,A\n2030-05-03,-2.00,B\n2030-05-04,3.00,C", "Row 1: “n/a” isn't an"),
        ("Date,Amount,Balance\n2030-05-02,,1\n2030-05-03,1,2", "Row 2: It has no amount"),
        (WITHOUT["two currencies and two accounts"], "end in 1234, 9999"),
        (HEAD + "2030-05-02,A,1\n" * 10_101, "more than 10,000 lines"),
        (HEAD + "2030-05-02,A,-£1.00", "Row 2: The statement is in GBP"),
        (HEAD + "2030-05-02,A,1.00 USD", "Row 2: The statement is in USD"),
        (WITHOUT["French"].replace(b"CAD", b"euros"), "is in EUR"),
        (OFX_1[:-60], "stops before its end"),
        (OFX_1.replace("-300", "lots"), "Row 11: “lots” isn't an amount"),
        (OFX_1.replace(">CAD", ">USD"), "is in USD"),
        (OFX_1 + " " * 2**21, "larger than 1.5 MB"),
        (b"%PDF-1.7", "isn't a CSV"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_file_gets_its_row_and_its_cause(file, said):
    with pytest.raises(BadInput) as refusal:
        read(file)
    assert said in refusal.value.detail
