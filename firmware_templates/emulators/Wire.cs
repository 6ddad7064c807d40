// Joins a UART to file descriptor 3, and ends Renode when that closes.
//
// Renode's own terminal starts a task for every byte, and on a busy computer runs 80 times slower.
using System;
using System.IO;
using System.Threading;
using Antmicro.Renode.Core;
using Microsoft.Win32.SafeHandles;

namespace Antmicro.Renode.Backends.Terminals
{
    public static class WarpspotWireExtensions
    {
        public static void CreateWire(this Emulation emulation, string name)
        {
            emulation.ExternalsManager.AddExternal(new WarpspotWire(), name);
        }
    }

    public class WarpspotWire : BackendTerminal
    {
        public WarpspotWire()
        {
            new Thread(Listen) { IsBackground = true }.Start();
        }

        public override void WriteChar(byte value)
        {
            output.WriteByte(value);
        }

        private static FileStream Open(FileAccess access)
        {
            return new FileStream(new SafeFileHandle((IntPtr)3, false), access, 0);
        }

        private void Listen()
        {
            var input = Open(FileAccess.Read);
            var bytes = new byte[1024];
            try
            {
                for(int count; (count = input.Read(bytes, 0, bytes.Length)) > 0;)
                {
                    for(var index = 0; index < count; index++)
                    {
                        CallCharReceived(bytes[index]);
                    }
                }
            }
            catch(IOException) { } // a pseudo-terminal's way of closing
            Environment.Exit(0);
        }

        private readonly FileStream output = Open(FileAccess.Write);
    }
}
