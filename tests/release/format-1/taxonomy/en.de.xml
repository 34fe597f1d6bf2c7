<?xml version="1.0" encoding="UTF-8"?>
<?ontotrans format="1" language="de" source="en.xml"?>
<link:linkbase xmlns:link="http://www.xbrl.org/2003/linkbase" xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://www.xbrl.org/2003/linkbase http://www.xbrl.org/2003/xbrl-linkbase-2003-12-31.xsd">
  <link:labelLink xlink:type="extended" xlink:role="http://www.xbrl.org/2003/role/link">
    <link:loc xlink:type="locator" xlink:href="t.xsd#t_Cash" xlink:label="t_Cash"/>
    <link:label xlink:type="resource" xlink:label="t_Cash_de" xlink:role="http://www.xbrl.org/2003/role/label" xml:lang="de">Kasse</link:label>
    <link:labelArc xlink:type="arc" xlink:arcrole="http://www.xbrl.org/2003/arcrole/concept-label" xlink:from="t_Cash" xlink:to="t_Cash_de"/>
  </link:labelLink>
</link:linkbase>
