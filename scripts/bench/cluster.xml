<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- Each node has a 100 Gbit/s link to one switch. A core is as fast as this machine's. -->
<platform version="4.1">
  <cluster id="cluster" prefix="node-" suffix="" radical="1-16" core="64" speed="1Gf"
           bw="100Gbps" lat="1us" loopback_bw="400Gbps" loopback_lat="200ns"/>
</platform>
