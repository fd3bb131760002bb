package demo

import "github.com/alcove-library/alcove/internal/format/synth"

// paperwork is a few documents. Two are alike, so that filing one suggests the other's details, and one is a scan.
func paperwork() []file {
	const invented = "\n\nAn invented document, from Alcove's demo."
	waterBill := func(number, date, amount string) synth.Document {
		return synth.Letter("Sorrel Point Water\n4 Cistern Lane, Sorrel Point\n\nInvoice " + number + "\nInvoice date: " + date +
			"\n\nFresh water and drainage for The Old Net Loft, by meter reading.\n\nAmount due: £" + amount + "\nPlease pay within 30 days." + invented)
	}
	policy := synth.Letter(
		"Harbour Mutual\nHome insurance schedule\n\nPolicy HM-20417\nIssued 2 January 2025\n\nBuildings and contents of The Old Net Loft.\nThe excess is £150 for each claim."+invented,
		"What is covered\n\nFire, theft, storm and flood.\nBicycles and a rowing boat, while they are locked in the boathouse.")
	receipt := synth.Letter("Tolliver & Daughter, Chandlers\n\nReceipt\nDated 9 May 2025\n\nBrass lantern, with a guarantee of five years\nManila rope, twenty metres\n\nGrand total: £86.50" + invented)
	letter := synth.Letter("Sorrel Point School\n\nDated 3 June 2025\n\nDear families,\n\nClass 4 will visit the lighthouse on the last day of term. Please pack lunch and a raincoat." + invented)
	budget := synth.Letter("Month\tFood\tHeating\tOutings\nJanuary\t420\t180\t35\nFebruary\t395\t165\t60\nMarch\t410\t120\t85" + invented)
	paper := func(name string, write func() []byte) file {
		return file{"Documents/" + name, func() ([]byte, error) { return write(), nil }}
	}
	return []file{
		paper("Water bill, spring.pdf", waterBill("SPW-1184", "14 April 2025", "62.40").PDF),
		paper("Water bill, summer.pdf", waterBill("SPW-1372", "14 July 2025", "71.15").PDF),
		paper("Home insurance.pdf", policy.PDF),
		paper("Scan 0007.pdf", receipt.Scanned().PDF),
		paper("School outing.docx", letter.DOCX),
		paper("Household budget.xlsx", budget.XLSX),
	}
}
