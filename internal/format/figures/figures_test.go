package figures_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/format/figures"
)

var today = time.Date(2025, 6, 1, 0, 0, 0, 0, time.UTC)

// Every text here is invented. Each is also read between these, which are full of numbers that are neither dates nor amounts.
const (
	letterhead = "Tel. 01.12.20.24.56   Fax +49 30 12-03-24\nSort code 20-04-15   Account 12345678\nIBAN DE89 3704 0044 0532 0130 00\nRef: 2023/11/04\nHarbour Road 12\n"
	footer     = "\nCustomer no. 10.11.2012   Version 1.2.10\nCall 0800 12.03.24 or (555) 010-2024\nINV-2022-01-09   Kundennummer 20240117\nSIRET 123 456 789 00012"
)

func localeOf(t *testing.T, tag string) figures.Locale {
	t.Helper()
	locale, known := figures.LocaleOf(tag)
	if !known {
		t.Fatalf("%s is not known", tag)
	}
	return locale
}

func TestDates(t *testing.T) {
	for _, c := range [][3]string{
		{"en-GB", "Invoice date: 4 April 2024", "2024-04-04"},
		{"en-GB", "21st March 2023", "2023-03-21"},
		{"en-GB", "Signed this 2nd day of May, 2019", "2019-05-02"},
		{"en-GB", "Monday, the 3rd of June 2024", "2024-06-03"},
		{"en-US", "March 5, 2024", "2024-03-05"},
		{"en-US", "Sept. 30th, 2021", "2021-09-30"},
		{"en-US", "DEC 1 2020", "2020-12-01"},
		{"en-GB", "05-Mar-24", "2024-03-05"},
		{"en-GB", "14/Feb/2022", "2022-02-14"},
		{"en-GB", "Paid 07JAN2023", "2023-01-07"},
		{"en-GB", "3/10/2016", "2016-10-03"},
		{"en-US", "3/10/2016", "2016-03-10"},
		{"en-CA", "3/10/2016", "2016-03-10"},
		{"fr-CA", "3/10/2016", "2016-10-03"},
		{"en-US", "25/10/2016", "2016-10-25"},
		{"en-GB", "10/25/2016", "2016-10-25"},
		{"en-US", "Date: 1/2/99", "1999-01-02"},
		{"en-GB", "Date: 20-04-15", "2015-04-20"},
		{"en-US", "2023-12-06", "2023-12-06"},
		{"en-GB", "2023-12-06", "2023-12-06"},
		{"de-DE", "2023.12.06", "2023-12-06"},
		{"es-ES", "2023/2/6", "2023-02-06"},
		{"en-GB", "Printed 2023-12-06T23:30:00Z", "2023-12-06"},
		{"en-GB", "2023‑12‑06", "2023-12-06"},
		{"en-GB", "Invoice date 20240305", "2024-03-05"},
		{"en-GB", "Due date: 30 April 2024\nIssued: 1 April 2024", "2024-04-01"},
		{"en-GB", "Date of birth: 02/02/1980\n9 May 2024", "2024-05-09"},
		{"en-US", "Expires 01/31/2025  Dated 02/01/2024", "2024-02-01"},
		{"en-GB", "Due date      Invoice date\n30/04/2024    01/04/2024", "2024-04-01"},
		{"en-GB", "Invoice no.   Due date   Date\n4711   30/04/2024   02/04/2024", "2024-04-02"},
		{"en-GB", "Period from 1 Jan 2024 to 31 Mar 2024\nStatement date\n\n3 Apr 2024", "2024-04-03"},
		{"en-GB", "Invoice no. 4711 of 05/03/2024", "2024-03-05"},
		{"en-GB", "Your renewal is on 1 March 2026.\n12 May 2025", "2025-05-12"},
		{"de-DE", "Rechnungsdatum: 05.03.2024", "2024-03-05"},
		{"de-DE", "Berlin, den 5. März 2024", "2024-03-05"},
		{"de-DE", "Köln, 05.03.24", "2024-03-05"},
		{"de-DE", "Datum: 5. 3. 2024", "2024-03-05"},
		{"de-AT", "Wien, am 12. Jänner 2023", "2023-01-12"},
		{"de-DE", "1. Okt. 2022", "2022-10-01"},
		{"de-DE", "24. DEZEMBER 2021", "2021-12-24"},
		{"de-DE", "Zahlbar bis 19.03.2024\nRechnung Nr. 88 vom 05.03.2024", "2024-03-05"},
		{"de-DE", "Geburtsdatum: 01.02.1975\nIhr Schreiben vom 02.01.2024\nHamburg, 09.01.2024", "2024-01-09"},
		{"de-DE", "Abrechnungszeitraum 01.01.2023-31.12.2023\nAusgestellt am 15.01.2024", "2024-01-15"},
		{"fr-FR", "Paris, le 1er août 2023", "2023-08-01"},
		{"fr-FR", "Date de facture : 03/10/2016", "2016-10-03"},
		{"fr-FR", "12 févr. 2024", "2024-02-12"},
		{"fr-FR", "le 25\u00a0de\u0301cembre\u00a02022", "2022-12-25"},
		{"fr-FR", "Date d’échéance : 30/04/2024\nDate d’émission : 02/04/2024", "2024-04-02"},
		{"fr-FR", "Née le 4 juillet 1990\nFait à Lyon, le 6 juin 2024", "2024-06-06"},
		{"fr-FR", "À payer avant le 15/02/2024\nFacture du 15-01-2024", "2024-01-15"},
		{"es-ES", "Madrid, a 5 de marzo de 2024", "2024-03-05"},
		{"es-MX", "1º de enero del 2023", "2023-01-01"},
		{"es-ES", "Fecha de vencimiento: 10/05/2024\nFecha de emisión: 10/04/2024", "2024-04-10"},
		{"es-ES", "18-dic-2022", "2022-12-18"},
		{"es-CO", "Bogotá, agosto 7 de 2021", "2021-08-07"},
		{"es-US", "Fecha: 02/03/2024", "2024-02-03"},
		{"es-ES", "Fecha de nacimiento 03/03/1983   Fecha 09/09/2023", "2023-09-09"},
		{"en-GB", "Invoice Date:04/04/2024", "2024-04-04"},
		{"en-GB", "Date: 4 Apr 24", "2024-04-04"},
		{"en-GB", "Date 04 APR '24", "2024-04-04"},
		{"en-US", "Apr-04-2024", "2024-04-04"},
		{"en-US", "Date: Apr. 4,2024", "2024-04-04"},
		{"en-GB", "Tax point 04.04.2024\nDelivered 02.04.2024", "2024-04-04"},
		{"en-GB", "Delivered 02.04.2024\nTax point 04.04.2024", "2024-04-04"},
		{"en-US", "Last payment received 03/02/2024\nBill date 04/04/2024", "2024-04-04"},
		{"en-US", "Previous statement date 03/02/2024\nStatement date 04/04/2024", "2024-04-04"},
		{"en-US", "Next bill date: May 4, 2024\nBill date: April 4, 2024", "2024-04-04"},
		{"en-US", "Date due: 05/04/2024\nDate: 04/04/2024", "2024-04-04"},
		{"en-US", "Date of service: 03/04/2024\nDate: 04/04/2024", "2024-04-04"},
		{"en-US", "Ship date: 03/04/2024\nDate: 04/04/2024", "2024-04-04"},
		{"en-GB", "4 April 2024\nDear Sir,\nThank you for your email dated 2 March 2024.", "2024-04-04"},
		{"en-GB", "4 April 2024\nDear Sir,\nWe refer to our letter dated 2 March 2024.", "2024-04-04"},
		{"en-GB", "4 April 2024\nDear Sir,\nThe policy was issued on 2 March 2019 and covers the roof.", "2024-04-04"},
		{"en-GB", "Invoice #4711 - 4 April 2024", "2024-04-04"},
		{"en-GB", "Invoice date 04/04/2024 14:30", "2024-04-04"},
		{"en-GB", "Till 3 04/04/24 14:30", "2024-04-04"},
		{"en-GB", "14:30 04/04/24", "2024-04-04"},
		{"en-GB", "2024 April 4", "2024-04-04"},
		{"en-GB", "Thursday 4 April, 2024", "2024-04-04"},
		{"en-US", "April the 4th, 2024", "2024-04-04"},
		{"en-GB", "1 - 31 March 2024\n4 April 2024", "2024-04-04"},
		{"en-GB", "01/03/2024 - 31/03/2024\n4 April 2024", "2024-04-04"},
		{"de-DE", "München, 4.April 2024", "2024-04-04"},
		{"de-DE", "Bonn,04.04.2024", "2024-04-04"},
		{"de-DE", "Datum 04. Apr. 24", "2024-04-04"},
		{"de-DE", "Rechnungs-Datum: 04.04.2024\n", "2024-04-04"},
		{"de-DE", "Hamburg, 04.04.2024\nSehr geehrte Frau Marsh,\nIhre Bestellung vom 01.03.2024 ist da.", "2024-04-04"},
		{"de-DE", "Hamburg, 04.04.2024\nSehr geehrte Frau Marsh,\nwir haben den Vertrag zum 01.03.2024 geändert.", "2024-04-04"},
		{"de-DE", "Ihr Zeichen   Ihre Nachricht vom   Unser Zeichen   Datum\nAB   01.03.2024   CD   04.04.2024", "2024-04-04"},
		{"de-DE", "Fällig am: 18.04.2024\nDatum: 04.04.2024", "2024-04-04"},
		{"de-DE", "Kundennr.   Rechnungsnr.   Datum\n12345   678   04.04.24", "2024-04-04"},
		{"fr-FR", "Lyon, le jeudi 4 avril 2024", "2024-04-04"},
		{"fr-FR", "Date limite de paiement : 18/04/2024\nDate : 04/04/2024", "2024-04-04"},
		{"fr-FR", "Prélevé le 18/04/2024\nDate : 04/04/2024", "2024-04-04"},
		{"fr-FR", "Date de commande : 01/04/2024\nDate : 04/04/2024", "2024-04-04"},
		{"fr-FR", "Facture n° 2024-017 du 04/04/2024", "2024-04-04"},
		{"fr-FR", "Facture n° 17 du 04/04/24", "2024-04-04"},
		{"fr-FR", "Date : 04 04 2024", "2024-04-04"},
		{"es-ES", "Sevilla, 4 de abril de 2.024", "2024-04-04"},
		{"es-ES", "Fecha de cargo: 18/04/2024\nFecha: 04/04/2024", "2024-04-04"},
		{"es-ES", "Fecha límite de pago: 18/04/2024\nFecha: 04/04/2024", "2024-04-04"},
		{"es-MX", "a los 4 días del mes de abril de 2024", "2024-04-04"},
		{"es-MX", "04/ABR/2024", "2024-04-04"},
		{"es-ES", "Nº factura: 17   Fecha: 04-04-24", "2024-04-04"},
		{"en-GB", "Meet on 4 April 20 minutes early, or 5 May 14:30", ""},
		{"fr-FR", "Tél 06 12 2024", ""},
		{"en-GB", "Meter read on 02/04/2024\nAda Marsh Date: 04/04/2024", "2024-04-04"},
		{"en-GB", "Reading date: 02/04/2024\nDate: 04/04/2024", "2024-04-04"},
		{"es-ES", "En Madrid, a 4 de abril de 2024\ncon fecha 1 de marzo de 2024 recibimos", "2024-04-04"},
		{"en-GB", "Nothing but words", ""},
		{"en-GB", "31/02/2024 and 13/13/2024 and 2024-13-05", ""},
		{"en-GB", "192.168.1.10 and 10.1.12.2020", ""},
		{"en-GB", "12/03-2024 and 5 apples 2024 and March 2024", ""},
		{"es-ES", "Teléfono 91 12.03.24   Cuenta 2020-12-01", ""},
		{"fr-FR", "Tél : 06 12 03 20 24   N° 12/03/2024", ""},
	} {
		for _, text := range []string{c[1], letterhead + c[1] + footer} {
			if got, _ := figures.Date(text, localeOf(t, c[0]), today); got != c[2] {
				t.Errorf("in %s, %q is dated %q, want %q", c[0], text, got, c[2])
			}
		}
	}
}

func TestAmounts(t *testing.T) {
	for _, c := range [][3]string{
		{"en-US", "Amount due: $1,234.56", "1234.56 USD"},
		{"en-CA", "Total due $80", "80.00 CAD"},
		{"en-GB", "Amount due $80.10", "80.10 USD"},
		{"en-GB", "GRAND TOTAL ........ £99.90", "99.90 GBP"},
		{"en-GB", "Balance due (EUR): 12.5", "12.50 EUR"},
		{"en-GB", "Amount due 42.00", "42.00 GBP"},
		{"en-GB", "Amount due: 420", "420.00 GBP"},
		{"en-US", "Amount due\n\nA$ 310.00", "310.00 AUD"},
		{"en-IN", "Grand total ₹1,23,456.00", "123456.00 INR"},
		{"en-US", "Total amount due by 04/30/2024: $57.20", "57.20 USD"},
		{"en-GB", "Subtotal £100.00\nVAT 20% £20.00\nTotal £120.00", "120.00 GBP"},
		{"en-GB", "Grand total £120.00\nPaid £100.00\nAmount due £20.00", "20.00 GBP"},
		{"en-US", "Previous amount due $10.00\nAmount due $35.00\nAmount due $35.00", "35.00 USD"},
		{"en-US", "Amount due: -$15.00", "-15.00 USD"},
		{"en-GB", "Account 12345678   Total to pay £8.99   Tel 020 7946 0000", "8.99 GBP"},
		{"de-DE", "Gesamtbetrag: 1.234,56 €", "1234.56 EUR"},
		{"de-DE", "Rechnungsbetrag inkl. 19 % MwSt. EUR 59,50", "59.50 EUR"},
		{"de-DE", "Zu zahlen: 250,- €", "250.00 EUR"},
		{"de-DE", "Zwischensumme 100,00 €\nSumme netto 100,00 €\nEndbetrag 119,00 €", "119.00 EUR"},
		{"de-CH", "Zahlbetrag CHF 1’250.00", "1250.00 CHF"},
		{"en-US", "Zu zahlender Betrag 1.200 Euro", "1200.00 EUR"},
		{"fr-FR", "Total HT 100,00 €\nTVA 20 % 20,00 €\nTotal TTC 120,00 €", "120.00 EUR"},
		{"fr-FR", "Net à payer : 1\u202f234,56\u00a0€", "1234.56 EUR"},
		{"fr-CA", "Montant dû 45,99 $", "45.99 CAD"},
		{"fr-FR", "Montant à régler avant le 15/02/2024 : 78,30 euros", "78.30 EUR"},
		{"es-ES", "Total a pagar: 1.050,75 €", "1050.75 EUR"},
		{"es-MX", "Importe total $2,500.00", "2500.00 MXN"},
		{"es-ES", "Base imponible 100,00\nTotal factura (IVA incluido) 121,00", "121.00 EUR"},
		{"es-CL", "TOTAL A PAGAR $ 45.990", "45990.00 CLP"},
		{"en-GB", "Total (inc. VAT) £120.00", "120.00 GBP"},
		{"en-GB", "Total excl. VAT £100.00\nTotal VAT £20.00\nTotal incl. VAT £120.00", "120.00 GBP"},
		{"en-US", "Total tax $2.00\nTotal $22.00", "22.00 USD"},
		{"en-US", "Total amount paid $50.00\nTotal $70.00", "70.00 USD"},
		{"en-US", "Amount due - $35.00", "35.00 USD"},
		{"en-US", "Amount due – $35.00", "35.00 USD"},
		{"en-US", "Amount due: $35.00 CR", "-35.00 USD"},
		{"en-US", "Amount due: ($35.00)", "-35.00 USD"},
		{"de-DE", "Gesamtbetrag 35,00- EUR", "-35.00 EUR"},
		{"en-US", "Amount due: $35.00 04/30/2024", "35.00 USD"},
		{"en-US", "Amount due by April 30: $35.00", "35.00 USD"},
		{"en-US", "Please pay $35.00 by 30 April", "35.00 USD"},
		{"en-US", "Amount due $35.00 on 30 April", "35.00 USD"},
		{"en-US", "Please pay within 14 days: $35.00", "35.00 USD"},
		{"en-US", "Past amount due $5.00\nTotal amount due $35.00", "35.00 USD"},
		{"en-US", "Amount due $35.00\nAmount due after 05/01/2024 $38.00", "35.00 USD"},
		{"en-US", "Minimum payment due $25.00\nNew balance $350.00", "350.00 USD"},
		{"en-US", "Amount Due (USD): $1,200.00", "1200.00 USD"},
		{"en-US", "Amount due USD1200.00", "1200.00 USD"},
		{"en-US", "TOTAL 12.99\nCASH 20.00\nCHANGE 7.01", "12.99 USD"},
		{"en-US", "Amount due $.99", "0.99 USD"},
		{"en-US", "Account number   Due date   Amount due\n12345678   04/30/2024   $35.00", "35.00 USD"},
		{"en-GB", "Total: £1 200.00", "1200.00 GBP"},
		{"en-GB", "Amount to be paid £35.00", "35.00 GBP"},
		{"en-GB", "Total cost: £35.00", "35.00 GBP"},
		{"de-DE", "Summe EUR 12,99\nBar 20,00", "12.99 EUR"},
		{"de-DE", "Gesamtbetrag (brutto): 119,00 €\nGesamtbetrag netto 100,00 €", "119.00 EUR"},
		{"de-DE", "Netto Gesamtbetrag 100,00 €\nBrutto Gesamtbetrag 119,00 €", "119.00 EUR"},
		{"de-DE", "Bitte überweisen Sie den Betrag von 119,00 € bis zum 18.04.2024", "119.00 EUR"},
		{"de-DE", "Gesamtpreis 119,00 €", "119.00 EUR"},
		{"de-DE", "Rechnungsbetrag in Höhe von 119,00 EUR", "119.00 EUR"},
		{"de-CH", "Total Fr. 1'250.–", "1250.00 CHF"},
		{"fr-FR", "Total T.T.C. 120,00 €", "120.00 EUR"},
		{"fr-FR", "Total TVA 20,00 €\nTotal 120,00 €", "120.00 EUR"},
		{"fr-FR", "Montant total HT 100,00 €\nMontant total TTC 120,00 €", "120.00 EUR"},
		{"fr-FR", "Net à payer 120€50", "120.50 EUR"},
		{"fr-FR", "Net à payer en euros 120,50", "120.50 EUR"},
		{"fr-FR", "Total à payer TTC : 12 345,67 EUR", "12345.67 EUR"},
		{"es-ES", "Total IVA 21,00 €\nTOTAL 121,00 €", "121.00 EUR"},
		{"es-ES", "Total a pagar 121'50 €", "121.50 EUR"},
		{"es-ES", "TOTAL IMPORTE FACTURA 121,50 €", "121.50 EUR"},
		{"es-MX", "Total: $1,160.00 M.N.", "1160.00 MXN"},
		{"es-ES", "Total a pagar (€): 121,50", "121.50 EUR"},
		{"en-GB", "Total VAT £20.00", ""},
		{"en-GB", "Total 245.50 kWh", ""},
		{"en-GB", "Total 245.50 kWh\nTotal £61.20", "61.20 GBP"},
		{"en-GB", "Net total £100.00\nSub-total £100.00\nVAT total £20.00\nTotal £120.00", "120.00 GBP"},
		{"en-US", "Total before tax $20.00\nTotal $22.00 may be paid online", "22.00 USD"},
		{"en-GB", "Item   Price   Total\n2   £5.00   £10.00\nTotal £30.00", "30.00 GBP"},
		{"en-GB", "Total due 12 May £12.00", "12.00 GBP"},
		{"en-GB", "Amount due £10.00\nAmount due £20.00", ""},
		{"en-GB", "Total 3 items\nTotal 12", ""},
		{"en-GB", "Grand total 10.00 2.00 12.00", ""},
		{"en-GB", "To pay, call 0800 123 456", ""},
		{"en-GB", "Ways to pay\n020 7946 0000", ""},
		{"en-GB", "Please pay 12345678", ""},
		{"en-GB", "Please pay 20-04-15", ""},
		{"en-GB", "Please pay in 30 days", ""},
		{"de-DE", "Zu zahlen auf Konto 532 013 000", ""},
		{"es-ES", "A pagar: ES91 2100 0418 4502 0005 1332", ""},
	} {
		for _, text := range []string{c[1], letterhead + c[1] + footer} {
			got := ""
			if money, found := figures.Amount(text, localeOf(t, c[0])); found {
				got = fmt.Sprintf("%.2f %s", money.Amount, money.Currency)
			}
			if got != c[2] {
				t.Errorf("in %s, %q asks for %q, want %q", c[0], text, got, c[2])
			}
		}
	}
}

func TestBothEndsOfALongTextAreRead(t *testing.T) {
	text := "Dated 4 April 2024\n" + strings.Repeat("and so on\n", 100_000) + "Amount due €5.00"
	day, _ := figures.Date(text, figures.Locale{}, today)
	if money, _ := figures.Amount(text, figures.Locale{}); day != "2024-04-04" || money.Amount != 5 {
		t.Errorf("got %s and %v", day, money)
	}
}

func TestWhatIsNoLocale(t *testing.T) {
	for _, tag := range []string{"", "not a tag", "es-419"} {
		if _, known := figures.LocaleOf(tag); known {
			t.Errorf("%q is taken for a country's", tag)
		}
	}
}

func FuzzFigures(f *testing.F) {
	f.Add(letterhead+"Dated 3/10/2016\nAmount due: $1,234.56"+footer, true)
	f.Add("Fällig   Datum\n1.2.24 5. März 2024\nZu zahlen: 250,- €", false)
	f.Fuzz(func(t *testing.T, text string, monthFirst bool) {
		locale := figures.Locale{MonthFirst: monthFirst, Currency: "GBP"}
		if day, found := figures.Date(text, locale, today); found {
			if parsed, err := time.Parse(time.DateOnly, day); err != nil || parsed.Year() < 1900 {
				t.Errorf("%q is not a day", day)
			}
		}
		if money, found := figures.Amount(text, locale); found && (!(math.Abs(money.Amount) < 1e13) || len(money.Currency) != 3) {
			t.Errorf("%v is not an amount", money)
		}
	})
}
